import type { JSX } from 'hono/jsx/jsx-runtime';
import { encode } from 'uqr';

export function QrCode({ url }: { url: string }): JSX.Element {
  const { data, size } = encode(url, { border: 3, ecc: 'M' });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')));
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={`QR code for ${url}`}>
      <path d={squares.join('')} />
    </svg>
  );
}
