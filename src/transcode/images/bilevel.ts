/** Black and white images: dithering, and WBMP, which sharp cannot write. */

/** One byte for each pixel, row by row. */
export interface GreyPixels {
  readonly data: Uint8Array;
  readonly width: number;
  readonly height: number;
}

/** Shades this near to black or white count as such, so that paper and ink stay free of stray dots. */
const MARGIN = 12;

/** By Floyd and Steinberg's error diffusion. Every pixel comes out 0 or 255. */
export function dither({ data, width, height }: GreyPixels): GreyPixels {
  const dithered = new Uint8Array(width * height);
  let errors = new Float32Array(width + 2);
  for (let y = 0; y < height; y++) {
    const below = new Float32Array(width + 2);
    let carried = 0;
    for (let x = 0; x < width; x++) {
      const shade = data[y * width + x] ?? 0;
      const isPure = shade < MARGIN || shade > 255 - MARGIN;
      const wanted = isPure ? shade : shade + carried + (errors[x + 1] ?? 0);
      const given = wanted < 128 ? 0 : 255;
      const sixteenth = isPure ? 0 : (wanted - given) / 16;
      dithered[y * width + x] = given;
      carried = sixteenth * 7;
      below[x] = (below[x] ?? 0) + sixteenth * 3;
      below[x + 1] = (below[x + 1] ?? 0) + sixteenth * 5;
      below[x + 2] = sixteenth;
    }
    errors = below;
  }
  return { data: dithered, width, height };
}

/** Seven bits in each byte, with the top bit set in all but the last. */
function multiByteInteger(value: number): number[] {
  const bytes = [value & 0x7f];
  for (let rest = value >> 7; rest > 0; rest >>= 7) bytes.unshift(0x80 | (rest & 0x7f));
  return bytes;
}

/** Type 0, the only one there is. A set bit is white. */
export function encodeWbmp({ data, width, height }: GreyPixels): Buffer {
  const rowBytes = Math.ceil(width / 8);
  const bits = Buffer.alloc(rowBytes * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = y * rowBytes + (x >> 3);
      if (data[y * width + x]) bits[at] = (bits[at] ?? 0) | (0x80 >> (x & 7));
    }
  }
  return Buffer.concat([Buffer.from([0, 0, ...multiByteInteger(width), ...multiByteInteger(height)]), bits]);
}
