import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { SubpageError } from '../../base/errors.js';
import { problemsError } from '../../base/yaml-file.js';
import type { Profile } from '../../devices/profile.js';
import { regionPage } from '../../matcher/excerpt/region-page.js';
import { fullPageUrl } from '../../pipeline/control.js';
import { ownSource } from '../../pipeline/treatments/treatment.js';
import { type Finding, matchPage } from '../../pipeline/work/match-page.js';
import { likelyUrlOf, pageUrlOf, type Rule } from '../../rules/rule.js';
import { parseRuleFile } from '../../rules/rule-file.js';
import { loadSettings, type RunSettings, type SettingFlags } from '../settings.js';
import { readInput, readSource } from '../sources.js';

export interface ExtractFlags extends SettingFlags {
  readonly format: 'html' | 'text' | 'json';
  readonly method: 'auto' | 'exact';
  readonly url?: string;
  readonly learn?: boolean;
  readonly profile?: string;
  readonly explain?: boolean;
}

async function firstRule(path: string, { limits }: RunSettings): Promise<Rule> {
  const { rules, problems } = parseRuleFile({
    path,
    bytes: await readInput(path, limits, 'ruleFileBytes'),
    limits,
  });
  if (problems.length > 0) throw problemsError(problems);
  if (rules[0]) return rules[0];
  throw new SubpageError('bad-input', `${path} holds no rule.`);
}

async function profileNamed(name: string, { devices, limits }: RunSettings): Promise<Profile> {
  const { loadProfiles } = await import('../../devices/profiles.js');
  return (await loadProfiles({ folder: devices.profiles, limits })).require(name);
}

/** The page that the proxy would serve, in one part. */
async function pageOf(
  finding: Finding,
  about: { url: string; rule: Rule; profile: Profile | undefined; settings: RunSettings },
): Promise<Buffer> {
  const { url, rule, profile, settings } = about;
  const html = regionPage({ ...finding, fullPageUrl: fullPageUrl(url) });
  if (!profile) return Buffer.from(html);
  const { fitSource } = await import('../../pipeline/work/fit-source.js');
  const options = {
    profile,
    url,
    kind: 'region' as const,
    images: rule.images,
    siteCharset: finding.charset,
  };
  return Buffer.concat(
    (await fitSource({ source: ownSource(html, url), options, limits: settings.limits }))?.parts ?? [],
  );
}

function printJson(source: string, finding: Finding, html: string): void {
  const { status, method, confidence, text, explanation } = finding;
  console.log(JSON.stringify({ source, status, method, confidence, text, html, explanation }));
}

/** The exit code: the worst of the sources'. */
export async function extractAll(
  ruleFile: string,
  given: readonly string[],
  flags: ExtractFlags,
): Promise<number> {
  const settings = await loadSettings(flags);
  const rule = await firstRule(ruleFile, settings);
  const profile = flags.profile === undefined ? undefined : await profileNamed(flags.profile, settings);
  const home = flags.url ?? pageUrlOf(rule);
  const sources = given.length > 0 ? given : [home ?? []].flat();
  if (sources.length === 0) {
    throw new SubpageError(
      'bad-input',
      `The rule "${rule.name}" has a wildcard in "match" and no "url". Name a page to read.`,
    );
  }
  let memory: string | undefined;

  async function extractOne(name: string): Promise<number> {
    const source = await readSource(name, { ...rule, url: home ?? likelyUrlOf(rule), settings });
    const { method, explain, format, learn = false } = flags;
    const finding = matchPage({ source, rule, limits: settings.limits, method, explain, learn, memory });
    memory = finding.memory ?? memory;
    const found = finding.status === 'found';
    const page =
      found && format !== 'text'
        ? await pageOf(finding, { url: source.url, rule, profile, settings })
        : undefined;
    if (format === 'json')
      printJson(name, finding, profile && page ? legacyHookDecode(page, profile.charset) : finding.html);
    else if (found) process.stdout.write(page ?? `${finding.text}\n`);
    else console.error(`${name}: the region of "${rule.name}" was not found.`);
    if (finding.explanation !== undefined && format !== 'json') console.error(finding.explanation);
    return found ? 0 : 1;
  }

  let exitCode = 0;
  for (const source of sources) {
    const code = await extractOne(source).catch((thrown: unknown) => {
      if (!(thrown instanceof SubpageError)) throw thrown;
      const nothing = { method: null, confidence: 0, text: '', html: '' };
      if (flags.format === 'json')
        console.log(JSON.stringify({ source, status: 'error', ...nothing, error: thrown.message }));
      console.error(thrown.message);
      return thrown.exitCode;
    });
    exitCode = Math.max(exitCode, code);
  }
  return exitCode;
}
