import { formatProblem } from '../../base/yaml-file.js';
import { type RuleSet, readRules } from '../../rules/rule-folder.js';
import { loadSettings, type RunSettings, type SettingFlags } from '../settings.js';

/** The rules that the flags or the config name, or else a checkout's. Their mistakes are printed. */
export async function readNamedRules(flags: SettingFlags): Promise<RuleSet & { settings: RunSettings }> {
  const settings = await loadSettings(flags);
  const set = await readRules(settings.rules ?? 'config/rules', settings.limits);
  for (const problem of set.problems) console.error(formatProblem(problem));
  return { ...set, settings };
}
