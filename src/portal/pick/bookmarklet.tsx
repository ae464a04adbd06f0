import { readFile } from 'node:fs/promises';
import type { PortalContext } from '../feature.js';
import { page } from '../respond.js';
import { Card, PageHead, Table } from '../ui/blocks.js';
import { TextArea } from '../ui/forms.js';

const CONTROLS = [
  ['Click or tap', 'Pick the block under the pointer'],
  ['Drag', 'Draw a rectangle, round a table column too'],
  ['↑ ↓', 'Larger, smaller'],
  ['← →', 'Previous, next'],
  ['+ or Shift-click', 'Add another part'],
  ['Enter, Esc', 'Clip it, close'],
];

/** The whole picker as a URL, so that it loads nothing that a page's policy could refuse. */
async function bookmarkletFor(portal: string): Promise<string> {
  const script = await readFile(new URL('../../client/bookmarklet.js', import.meta.url), 'utf8');
  const code = `void(SUBPAGE_PORTAL=>{${script.trim()}})(${JSON.stringify(portal)})`;
  return `javascript:${code.replace(/[%#\s]/g, encodeURIComponent)}`;
}

export async function bookmarkletPage(c: PortalContext): Promise<Response> {
  const bookmarklet = await bookmarkletFor(c.var.base);
  return page(
    c,
    { title: 'The bookmarklet' },
    <>
      <PageHead
        title="The bookmarklet"
        lead="Pick from any page while you read it. It holds no password, and saves nothing until you confirm."
        back={{ href: '/pick', label: 'New clip' }}
      />
      <div class="columns">
        <Card title="Install it">
          <ol class="steps">
            <li>
              Drag this button to your bookmarks bar.
              <p class="pick-bookmarklet">
                <a class="button primary" href={bookmarklet}>
                  Clip with Subpage
                </a>
              </p>
            </li>
            <li>On any page, click the bookmark and point at the part you want.</li>
            <li>Check the preview here, and save.</li>
          </ol>
          <details>
            <summary>On a phone or tablet</summary>
            <TextArea
              label="Bookmark any page, then replace the bookmark's address with all of this."
              name="code"
              value={bookmarklet}
              rows={3}
              readonly
            />
          </details>
        </Card>
        <Card title="Use it">
          <Table head={['Do', 'To']}>
            {CONTROLS.map(([action, effect]) => (
              <tr>
                <td>{action}</td>
                <td>{effect}</td>
              </tr>
            ))}
          </Table>
        </Card>
      </div>
    </>,
  );
}
