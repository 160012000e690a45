# What jq has and jaq lacks or does otherwise, and what presets often need.

def input_filename: $path;
def lines: . / "\n" | if .[-1] == "" then .[:-1] end;
def index($part): _first_indices($part)[0];
# These keep jaq's own functions in reach of the ones below, which take their names.
def _ltrimstr($text): ltrimstr($text);
def _rtrimstr($text): rtrimstr($text);
def _reverse: reverse;
def ltrimstr($text): if isstring and ($text | isstring) then _ltrimstr($text) end;
def rtrimstr($text): if isstring and ($text | isstring) then _rtrimstr($text) end;
def reverse: if isstring then explode | _reverse | implode else . // [] | _reverse end;
def trimstr($text): ltrimstr($text) | rtrimstr($text);
def toboolean:
  if . == true or . == "true" then true
  elif . == false or . == "false" then false
  else error("cannot use \(tojson) as boolean") end;
def join($separator):
  [.[] | $separator, if . == null then "" else tostring end] | .[1:] | add // "";
def from_entries:
  reduce .[] as $entry ({};
    .[$entry | .key // .k // .name // .Name // .Key | tostring] =
      ($entry | if has("value") then .value elif has("v") then .v else .Value end));
def with_entries(f): to_entries | map(f) | from_entries;
def delpaths($paths): reduce ($paths | unique | reverse[]) as $it (.; getpath($it) |= empty);
def del(f): delpaths([path(f)]);
def leaf_paths: paths(type != "array" and type != "object");
def IN(source): any(source == .; .);
def IN(source; other): any(source == other; .);
def INDEX(rows; key): reduce rows as $row ({}; .[$row | key | tostring] = $row);
def INDEX(key): INDEX(.[]; key);
def JOIN($index; key): [.[] | [., $index[key]]];
def JOIN($index; rows; key): rows | [., $index[key]];
def JOIN($index; rows; key; join): rows | [., $index[key]] | join;
def bsearch($wanted): index([$wanted]) // -1 - (map(select(. < $wanted)) | length);
def tostream:
  def events($at):
    if (isarray or isobject) and length > 0 then
      keys_unsorted as $keys | ($keys[] as $key | .[$key] | events($at + [$key])), [$at + $keys[-1:]]
    else [$at, .] end;
  events([]);
def fromstream(events):
  foreach events as $event ({};
    if .is_whole then {} end
    | if $event | length == 2 then setpath(["value"] + $event[0]; $event[1]) end
    | .is_whole = (($event | length) + ($event[0] | length) == 2);
    select(.is_whole).value);
def truncate_stream(events):
  . as $depth | null | events | select(.[0] | length > $depth) | .[0] |= .[$depth:];

# Regular expressions. `_pieces` gives the text between the matches, and for each match its named groups.
def test($pattern): if $pattern | isarray then test($pattern[0]; $pattern[1]) else test($pattern; null) end;
def match($pattern; $flags): _matches($pattern; $flags)[];
def match($pattern): if $pattern | isarray then match($pattern[0]; $pattern[1]) else match($pattern; null) end;
def capture($pattern; $flags): _pieces($pattern; $flags)[] | objects;
def capture($pattern):
  if $pattern | isarray then capture($pattern[0]; $pattern[1]) else capture($pattern; null) end;
def scan($pattern; $flags): _strings($pattern; "g" + $flags)[];
def scan($pattern): scan($pattern; null);
def splits($pattern; $flags): _pieces($pattern; "g" + $flags)[] | strings;
def splits($pattern): splits($pattern; null);
def split($pattern; $flags): [splits($pattern; $flags)];
def split($separator):
  if isstring and ($separator | isstring) then . / $separator
  else error("cannot split \(tojson) at \($separator | tojson), since both must be strings") end;
def sub($pattern; replacement; $flags):
  # As in jq, a replacement that gives nothing leaves the string as it is.
  (reduce _pieces($pattern; $flags)[] as $piece (""; . + ($piece | if isobject then replacement end))) // .;
def sub($pattern; replacement): sub($pattern; replacement; null);
def gsub($pattern; replacement; $flags): sub($pattern; replacement; "g" + $flags);
def gsub($pattern; replacement): sub($pattern; replacement; "g");

def @csv: map(if isstring then "\"" + gsub("\""; "\"\"") + "\"" end) | join(",");
def @tsv:
  map(if isstring then gsub("(?<c>[\\\\\t\n\r])"; .c | tojson[1:-1]) end) | join("\t");
