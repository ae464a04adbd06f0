import { readControl } from '../../pipeline/control.js';
import { createRuleIndex } from '../../rules/rule-index.js';
import type { SettingFlags } from '../settings.js';
import { readNamedRules } from './named-rules.js';

/** Whether a rule applies. */
export async function explainUrl(given: URL, flags: SettingFlags): Promise<boolean> {
  const { rules } = await readNamedRules(flags);
  const { url, off } = readControl(given);
  const verdicts = createRuleIndex(rules).explain(url);
  const winner = off ? undefined : verdicts.find(({ mismatch }) => mismatch === undefined);
  if (winner) console.log(`The rule "${winner.rule.name}" applies to ${url.href}`);
  else if (off) console.log('No rule applies, because the URL has subpage=off.');
  else
    console.log(
      `No rule applies to ${url.href}${verdicts.length === 0 ? `: none names ${url.hostname}.` : ''}`,
    );
  for (const verdict of verdicts) {
    const { rule, pattern, mismatch } = verdict;
    const outcome = verdict === winner ? 'matches' : (mismatch ?? 'matches too, but ranks lower');
    console.log(`  ${rule.name}  ${pattern}  (${rule.source}): ${outcome}`);
  }
  return winner !== undefined;
}
