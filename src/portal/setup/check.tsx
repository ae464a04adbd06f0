/** "Am I using the proxy, and do I trust its certificate?" The script answers; without one, the links do. */
import type { JSX } from 'hono/jsx/jsx-runtime';
import { PORTAL_HOST } from '../../base/portal-host.js';
import { Badge } from '../ui/blocks.js';
import { useView } from '../ui/current-view.js';

interface Question {
  readonly scheme: 'http' | 'https';
  readonly text: string;
  readonly advice: string;
  /** The request for this very page shows it. */
  readonly proven: boolean;
}

export function Check({ probePath }: { probePath: string }): JSX.Element {
  const { arrival, compact } = useView().c.var;
  const questions: Question[] = [
    {
      scheme: 'http',
      text: 'This device uses the proxy',
      advice: 'Set the proxy as shown below.',
      proven: arrival.proxied,
    },
    {
      scheme: 'https',
      text: 'It trusts the certificate',
      advice: 'Until it does, HTTPS sites are not trimmed.',
      proven: arrival.proxied && arrival.url.origin === `https://${PORTAL_HOST}`,
    },
  ];
  return (
    <ul class="checks" aria-live="polite">
      {questions.slice(0, compact ? 1 : 2).map(({ scheme, text, advice, proven }) => (
        <li id={`check-${scheme}`} data-probe={proven ? undefined : `${scheme}://${PORTAL_HOST}${probePath}`}>
          <div>
            <b>{text}</b>{' '}
            {!compact && !proven && (
              <div class="hint" hidden>
                {advice}
              </div>
            )}
          </div>
          {proven ? <Badge tone="good">Yes</Badge> : <a href={`${scheme}://${PORTAL_HOST}/setup`}>Test it</a>}
        </li>
      ))}
    </ul>
  );
}
