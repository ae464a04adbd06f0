import type { JSX } from 'hono/jsx/jsx-runtime';
import { encode } from 'uqr';

export function QrCode({ url, caption }: { url: string; caption: string }): JSX.Element {
  const { data, size } = encode(url, { border: 3, ecc: 'M' });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')));
  return (
    <figure class="qr">
      <svg viewBox={`0 0 ${size} ${size}`} role="img" aria-label={`QR code for ${url}`}>
        <path d={squares.join('')} />
      </svg>
      <figcaption class="hint">{caption}</figcaption>
    </figure>
  );
}
