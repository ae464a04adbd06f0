/** Reads the test runner's report. Prints what it says of failures, and then the totals. */
import { text } from 'node:stream/consumers';

const output = await text(process.stdin);
const count = (name) => Number(output.match(new RegExp(`(?<=^ℹ ${name} )\\d+$`, 'gm'))?.at(-1));
// With no totals, the runner itself has failed.
const failed = count('tests') > 0 ? count('fail') + count('cancelled') : 1;
if (failed > 0) console.log(output.replace(/^ *[✔▶].*\n/gmu, ''));
if (count('skipped') > 0) console.log(output.match(/^ *﹣.*\n/gmu)?.join('') ?? '');
console.log(`${count('pass') || 0} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
