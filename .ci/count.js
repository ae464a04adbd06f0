/** Reads tap's output. Prints each file's result, all that a failed file said, and then the totals. */
import { text } from 'node:stream/consumers';

const output = await text(process.stdin);
for (const section of output.split(/^(?=# Subtest: )/m)) {
  console.log(/^not ok /m.test(section) ? section : (section.match(/^ok .*/m)?.[0] ?? section));
}
const totals = output.match(/^# \{ total: .*\}$/gm)?.at(-1) ?? '';
const count = (name) => Number(new RegExp(`${name}: (\\d+)`).exec(totals)?.[1] ?? 0);
const failed = totals === '' ? 1 : Math.max(count('fail'), output.match(/^not ok /gm)?.length ?? 0);
if (count('skip') > 0) console.log(`${count('skip')} skipped`);
console.log(`${count('pass')} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
