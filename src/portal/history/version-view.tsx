import type { JSX } from 'hono/jsx/jsx-runtime';
import type { Version } from '../../clips/archive/version.js';
import type { Clip } from '../../clips/clip.js';

/** A page that shows a frame needs this policy. */
export const FRAMES = { 'frame-src': "'self'" } as const;

/** A frame with no origin can't be measured, so a version of up to this many lines and characters gets a low one. */
const SHORT = { lines: 8, characters: 400 };

export function Frame({ src, title, short }: { src: string; title: string; short?: boolean }): JSX.Element {
  return (
    <iframe
      class={short ? 'history-frame history-short' : 'history-frame'}
      src={src}
      title={title}
      sandbox="allow-popups allow-popups-to-escape-sandbox"
    />
  );
}

/** As it looked. A small device, which has no frames, gets its text. */
export function VersionView({
  clip,
  version,
  compact,
}: {
  clip: Clip;
  version: Version;
  compact: boolean;
}): JSX.Element {
  const { lines, text, images } = version.content;
  if (!compact) {
    return (
      <Frame
        src={`/clips/${clip.id}/versions/${version.version}/view`}
        title={`Version ${version.version}`}
        short={lines.length <= SHORT.lines && text.length <= SHORT.characters && images.length <= 1}
      />
    );
  }
  return (
    <div>
      {lines.map((line) => (
        <p>{line.replaceAll('\t', ' | ')}</p>
      ))}
    </div>
  );
}

export function Screenshot({ clip, version }: { clip: Clip; version: Version }): JSX.Element {
  const src = `/clips/${clip.id}/versions/${version.version}/screenshot.png`;
  return <img class="history-screenshot" src={src} alt={`Screenshot of version ${version.version}`} />;
}
