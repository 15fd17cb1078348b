// What wasm-bindgen makes of src/web.rs, as far as main.js uses it.

export default function init(options: { module_or_path: Response }): Promise<unknown>;
export function start(link: string | undefined): void;
