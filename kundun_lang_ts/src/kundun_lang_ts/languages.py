"""The languages of this pack, which can call each other."""

FAMILY = "javascript"
PATTERNS = {
    "typescript": ("*.ts", "*.tsx", "*.mts", "*.cts"),
    "javascript": ("*.js", "*.jsx", "*.mjs", "*.cjs"),
    "vue": ("*.vue",),
    "svelte": ("*.svelte",),
    "astro": ("*.astro",),
}
INTERPRETERS = {"typescript": ("deno", "tsx"), "javascript": ("node", "nodejs", "bun")}
