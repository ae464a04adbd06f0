/**
 * Node takes about a millisecond for each module that it loads, and these packages have hundreds between them.
 * So each is joined into one file in `dist/packages`, beside its licence, and the build imports that.
 */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { build } from 'esbuild';

const FOLDER = 'dist/packages';
/** Each with what the source imports from it, where that is not everything. */
const JOINED = {
  kysely: '*',
  zod: '*',
  yaml: '*',
  diff: '{ diffArrays }',
  'css-select': '*',
  parse5: '*',
  'prom-client': '{ AggregatorRegistry, Counter, Gauge, Histogram, Registry, collectDefaultMetrics }',
  '@peculiar/x509': '*',
};
const fileOf = (name) => join(FOLDER, `${name.replace(/^@.*\//, '')}.js`);

/** Subpage's messages are in English, and zod's other languages are half of its code. */
const englishOnly = {
  name: 'english-only',
  setup: (steps) => steps.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: '' })),
};

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json')));
  const file = readdirSync(folder).find((each) => /^licen[sc]e/i.test(each));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}\n`;
}

export async function joinPackages() {
  const folders = new Set();
  for (const [name, exported] of Object.entries(JOINED)) {
    const { metafile } = await build({
      stdin: { contents: `export ${exported} from '${name}';`, resolveDir: '.' },
      outfile: fileOf(name),
      bundle: true,
      minifyWhitespace: true,
      lineLimit: 200,
      format: 'esm',
      platform: 'node',
      mainFields: ['module', 'main'],
      // Its build for Node is CommonJS, whose exports cannot be passed on by `*`.
      alias: { yaml: './node_modules/yaml/browser/index.js' },
      banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
      plugins: [englishOnly],
      metafile: true,
    });
    for (const input of Object.keys(metafile.inputs))
      folders.add(/^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0]);
  }
  folders.delete(undefined);
  writeFileSync(join(FOLDER, 'LICENSES.txt'), [...folders].sort().map(licenceOf).join('\n\n'));
}

/** Points a compiled file's imports at the joined packages. */
export function withJoinedPackages(path, code) {
  return code.replace(/^((?:import|export|\}).* from ")([^".][^"]*)(";)$/gm, (line, before, name, after) =>
    Object.hasOwn(JOINED, name)
      ? `${before}./${relative(dirname(path), fileOf(name)).replaceAll('\\', '/')}${after}`
      : line,
  );
}
