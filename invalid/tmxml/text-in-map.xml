<map>
  pond
</map>
