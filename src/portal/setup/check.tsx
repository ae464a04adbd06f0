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
      text: 'Using the proxy?',
      advice: 'Set the proxy as shown below.',
      proven: arrival.proxied,
    },
    {
      scheme: 'https',
      text: 'Trusting its CA?',
      advice: 'Until it does, HTTPS sites are not trimmed.',
      proven: arrival.proxied && arrival.url.origin === `https://${PORTAL_HOST}`,
    },
  ];
  // An old device has no certificate to trust, and sends even this page's request by its proxy.
  if (compact) return <p>This device {arrival.proxied ? 'uses the proxy' : 'does not use the proxy yet'}.</p>;
  return (
    <ul class="checks" aria-live="polite">
      {questions.map(({ scheme, text, advice, proven }) => (
        <li id={`check-${scheme}`} data-probe={proven ? undefined : `${scheme}://${PORTAL_HOST}${probePath}`}>
          <div>
            <b>{text}</b>{' '}
            {!proven && (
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
