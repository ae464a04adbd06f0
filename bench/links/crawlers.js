/** The three crawlers, each unthrottled, ignoring robots.txt, and kept to the one loopback site. */
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const elsewhere = (url) => `^(?!${url.replaceAll('.', '\\.')})`;

export const CRAWLERS = [
  {
    name: 'subpage',
    program: process.execPath,
    args: (url, scratch) => [
      MAIN,
      'links',
      'crawl',
      url,
      ...'--delay 0 --ignore-robots --format json --data'.split(' '),
      join(scratch, 'data'),
    ],
    dead(output) {
      const { links, resources } = JSON.parse(output);
      return [...links, ...resources]
        .filter(({ status }) => status === 'dead')
        .map(({ destination }) => destination);
    },
  },
  {
    name: 'linkchecker',
    program: 'linkchecker',
    slow: true,
    args(url, scratch) {
      const config = join(scratch, 'linkcheckerrc');
      // By default it also leaves the links of a page over 1 MiB unchecked.
      writeFileSync(
        config,
        '[checking]\nmaxrequestspersecond=1000000\nmaxfilesizeparse=5000000\n[csv]\nparts=url\n',
      );
      return [
        '--config',
        config,
        '--ignore-url',
        elsewhere(url),
        ...'--no-robots --no-status --no-warnings --output csv'.split(' '),
        url,
      ];
    },
    dead: (output) =>
      output
        .split(/\r?\n/)
        .filter((line) => /^"?http/.test(line))
        .map((line) => line.replace(/^"|"$/g, '')),
  },
  {
    name: 'linkinator',
    program: 'linkinator',
    args: (url) => [
      url,
      '--skip',
      elsewhere(url),
      ...'--recurse --check-css --format json --verbosity error'.split(' '),
    ],
    dead: (output) =>
      JSON.parse(output)
        .links.filter(({ state }) => state === 'BROKEN')
        .map(({ url }) => url),
  },
];

export const isInstalled = ({ program }) => !spawnSync(program, ['--version']).error;

/** The user and system time of the children that this process has waited for, from Linux's /proc. */
function childSeconds() {
  const fields = readFileSync('/proc/self/stat', 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

export function runCrawler({ name, program, args, dead }, url, scratch) {
  const [start, cpuBefore] = [performance.now(), childSeconds()];
  const { stdout, stderr, status } = spawnSync(program, args(url, scratch), {
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  const times = { seconds: (performance.now() - start) / 1000, cpuSeconds: childSeconds() - cpuBefore };
  if (status !== 0 && status !== 1) throw new Error(`${name} ended with ${status}: ${stderr}`);
  return {
    ...times,
    dead: new Set(dead(stdout).map((each) => (URL.parse(each)?.href ?? each).replace(/#.*/, ''))),
  };
}
