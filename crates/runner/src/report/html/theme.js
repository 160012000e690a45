// The button that chooses the dark or the light theme.
/* global one */

{
  const KEY = "cxtm-theme";
  const button = one("#theme", HTMLButtonElement);
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const show = () => (button.ariaPressed = String(dataset.theme ? dataset.theme === "dark" : prefersDark.matches));
  /** @param {(storage: Storage) => unknown} use */
  const withStorage = (use) => {
    try {
      use(localStorage);
    } catch {
      // A sandboxed page has no storage, and then keeps the choice only until it is reloaded.
    }
  };
  prefersDark.addEventListener("change", show);
  button.addEventListener("click", () => {
    const theme = button.ariaPressed === "true" ? "light" : "dark";
    dataset.theme = theme;
    withStorage((storage) => storage.setItem(KEY, theme));
    show();
  });
  withStorage((storage) => (dataset.theme = storage.getItem(KEY) ?? ""));
  button.hidden = false;
  show();
}
