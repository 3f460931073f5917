import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Names from files must stay text: build elements with `h`.",
}));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "max-lines": ["error", 500] } },
  {
    files: ["web/**"],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-properties": ["error", ...markup], "no-console": "error" },
  },
  { files: ["bindings/web/*.js"], languageOptions: { globals: globals.serviceworker } },
  { files: ["web/site/**"], languageOptions: { globals: globals.worker } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
