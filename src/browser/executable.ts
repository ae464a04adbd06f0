import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { SubpageError } from '../base/errors.js';

/** The headless shell starts in a fraction of the time. */
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'chrome.exe',
];
const APPLICATIONS = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The configured executable, or else the first one on `searchPath`, a list such as PATH. */
export function findChromium(configured: string | undefined, searchPath: string): string | undefined {
  const folders = searchPath.split(delimiter).filter(Boolean);
  const onPath = (name: string): string[] => folders.map((folder) => join(folder, name));
  const places = configured
    ? [configured, ...onPath(configured)]
    : [...NAMES.flatMap(onPath), ...APPLICATIONS];
  return places.find(isProgram);
}

export function missingChromium(configured: string | undefined): SubpageError {
  const where = configured ? `is not at ${configured}` : 'was not found on PATH';
  return new SubpageError(
    'unavailable',
    `This needs Chromium, which ${where}. Install it ("apt install chromium", "dnf install chromium" or ` +
      '"brew install --cask google-chrome"), or set browser.path in the config to its executable.',
  );
}
