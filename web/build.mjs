// Bundles the app into the folder given as the argument, with a gzipped twin beside each file.
// crates/desk/build.rs runs this and embeds the result.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { icon } from "./icons.mjs";
import { languages, moduleOf } from "./locales.mjs";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("usage: node build.mjs FOLDER");

const shared = { bundle: true, minify: true, target: ["es2022", "safari16"], write: false };
const hashed = { ...shared, entryNames: "[name]-[hash]", outdir: folder, format: "esm" };

const wordFiles = [];
const addresses = {};
for (const language of languages) {
  const stdin = { contents: moduleOf(language) };
  const [file] = (await build({ ...hashed, stdin, entryNames: `words-${language}-[hash]`, charset: "utf8" }))
    .outputFiles;
  wordFiles.push(file);
  addresses[language] = `/${basename(file.path)}`;
}

const MAIN = "src/main.tsx";
const bundle = await build({
  ...hashed,
  entryPoints: { app: MAIN, icon: "src/icon.svg" },
  loader: { ".svg": "copy" },
  define: { LANGUAGE_FILES: JSON.stringify(addresses) },
  splitting: true,
  // Every screen that loads on demand then shares all of the app, so the first card needs just one script.
  inject: [MAIN],
  publicPath: "/",
  metafile: true,
});
const outputs = Object.entries(bundle.metafile.outputs).map(([path, about]) => ({
  name: basename(path),
  ...about,
}));
const script = outputs.find(({ inputs }) => inputs[MAIN]?.bytesInOutput > 0).name;
// The app's stylesheet holds those of all screens, and its entry point may only import the script.
const isNeeded = (name) =>
  name === script || (name.startsWith("app-") ? name.endsWith(".css") : !name.endsWith(".css"));
const outputFiles = bundle.outputFiles.filter(({ path }) => isNeeded(basename(path)));

function emit(name, contents) {
  writeFileSync(join(folder, name), contents);
  writeFileSync(join(folder, `${name}.gz`), gzipSync(contents, { level: 9 }));
}

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
let page = readFileSync("src/index.html", "utf8").replace("/app.js", `/${script}`);
for (const { path, contents } of outputFiles) {
  const name = basename(path);
  emit(name, contents);
  page = page.replaceAll(`"/${name.split("-")[0]}${extname(name)}"`, `"/${name}"`);
}
emit("index.html", page);
for (const { path, contents } of wordFiles) emit(basename(path), contents);

// These keep their names, which browsers remember.
for (const size of [180, 192, 512]) emit(`icon${size}.png`, icon(size));
const manifest = JSON.parse(readFileSync("src/manifest.json", "utf8"));
emit("app.webmanifest", JSON.stringify(manifest));
emit("pairing.webmanifest", JSON.stringify({ ...manifest, start_url: undefined }));
// With every language, since the device's can change while the desk is out of reach.
const SHELL = JSON.stringify([
  "/",
  ...[...outputFiles, ...wordFiles].map(({ path }) => `/${basename(path)}`),
]);
const worker = await build({ ...shared, entryPoints: ["src/worker/sw.ts"], define: { SHELL } });
emit("sw.js", worker.outputFiles[0].contents);
