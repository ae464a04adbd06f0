/** Compiles `src` file by file, and bundles the browser scripts. `tsc` checks and declares the types. */
import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { build } from 'esbuild';
import { joinCommand } from './join-command.js';
import { joinPackages, withJoinedPackages } from './join-packages.js';

rmSync('dist', { recursive: true, force: true });
const { outputFiles } = await build({
  entryPoints: ['src/**/*.ts', 'src/**/*.tsx', 'src/**/*.css'],
  outbase: 'src',
  outdir: 'dist',
  format: 'esm',
  platform: 'node',
  target: 'node20',
  loader: { '.css': 'copy' },
  logOverride: { 'empty-glob': 'silent' },
  write: false,
});
for (const { path, text } of outputFiles) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, withJoinedPackages(path, text));
}
await joinPackages();
await joinCommand();
await build({
  entryPoints: ['client/entries/*.ts'],
  outdir: 'dist/client',
  bundle: true,
  minify: true,
  format: 'iife',
  target: 'es2019',
});
chmodSync('dist/cli/main.js', 0o755);
