import type { PortalContext } from '../feature.js';
import { page } from '../respond.js';
import { Card, PageHead } from './blocks.js';
import { Action, LinkButton } from './forms.js';

interface Confirmation {
  readonly question: string;
  readonly consequence: string;
  readonly label: string;
  /** Where "Cancel" leads. */
  readonly back: string;
}

/** Asks before something that cannot be undone, and posts to the page's own path. */
export function confirmPage(
  c: PortalContext,
  { question, consequence, label, back }: Confirmation,
): Promise<Response> {
  return page(
    c,
    { title: question, width: 'narrow' },
    <>
      <PageHead title={question} />
      <Card>
        <p>{consequence} This cannot be undone.</p>
        <div class="row">
          <Action action={c.var.arrival.url.pathname} label={label} tone="danger" />
          <LinkButton href={back}>Cancel</LinkButton>
        </div>
      </Card>
    </>,
  );
}
