/** Joins the compiled files that the command loads into a few, for the same reason as `join-packages.js`. */
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { build } from 'esbuild';

/** Every output stands one folder below `dist`, and each file still finds its neighbours where they are. */
const keepPlaces = {
  name: 'keep-places',
  setup(steps) {
    steps.onResolve({ filter: /\/packages\/[^/]+$/ }, ({ path }) => ({
      path: path.replace(/^.*\/packages/, '../packages'),
      external: true,
    }));
    steps.onLoad({ filter: /\.js$/ }, ({ path }) => {
      const place = JSON.stringify(`../${relative('dist', path).replaceAll('\\', '/')}`);
      const code = readFileSync(path, 'utf8');
      return { contents: code.replaceAll('import.meta.url', `new URL(${place}, import.meta.url).href`) };
    });
  },
};

export function joinCommand() {
  return build({
    entryPoints: { 'cli/main': 'dist/cli/main.js' },
    outdir: 'dist',
    chunkNames: 'joined/[name]-[hash]',
    allowOverwrite: true,
    bundle: true,
    splitting: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    target: 'node20',
    plugins: [keepPlaces],
  });
}
