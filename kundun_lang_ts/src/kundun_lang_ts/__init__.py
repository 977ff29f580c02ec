"""TypeScript, JavaScript, Vue and Svelte support."""
