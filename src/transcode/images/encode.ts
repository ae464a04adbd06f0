/** The encodings that are worth trying for an image, given what the device can show. */
import type { Sharp } from 'sharp';
import type { ImageFormat, ImageTraits } from '../../devices/profile.js';
import { dither, encodeWbmp, type GreyPixels } from './bilevel.js';

export interface Picture {
  /** Upright, in sRGB, and at its final size. Each call gives a pipeline of its own. */
  open(): Sharp;
  fromPixels(pixels: GreyPixels): Sharp;
  readonly isPhoto: boolean;
  readonly hasAlpha: boolean;
  readonly animated: boolean;
}

export interface Encoded {
  readonly format: ImageFormat;
  readonly bytes: Buffer;
}

/** Fitted pages are white, and a partly clear pixel needs something to be blended with. */
const PAPER = { background: '#ffffff' };

function formatsFor({ isPhoto, hasAlpha, animated }: Picture, traits: ImageTraits): ImageFormat[] {
  const shown = (...formats: ImageFormat[]): ImageFormat[] =>
    formats.filter((format) => traits.formats.includes(format)).slice(0, 1);
  const drawn = shown('png', 'gif');
  const choices = [
    animated ? shown('webp', 'gif') : [],
    traits.colour === 'mono' ? shown('wbmp', 'gif', 'png') : [],
    shown('webp'),
    hasAlpha ? shown('png') : [],
    isPhoto ? shown('jpeg') : [...drawn, ...shown('jpeg')],
    drawn,
  ];
  return choices.find((formats) => formats.length > 0) ?? ['wbmp'];
}

async function inBlackAndWhite(picture: Picture): Promise<GreyPixels> {
  const grey = picture.open().flatten(PAPER).toColourspace('b-w');
  const { data, info } = await grey.raw().toBuffer({ resolveWithObject: true });
  return dither({ data, width: info.width, height: info.height });
}

async function encodeAs(format: ImageFormat, picture: Picture, traits: ImageTraits): Promise<Buffer> {
  if (format === 'wbmp') return encodeWbmp(await inBlackAndWhite(picture));
  const { colour, quality } = traits;
  const image = colour === 'mono' ? picture.fromPixels(await inBlackAndWhite(picture)) : picture.open();
  if (colour !== 'full') image.greyscale();
  const colours = { mono: 2, grey: 16, full: quality < 40 ? 16 : 256 }[colour];
  if (format === 'webp') return image.webp({ quality, effort: picture.animated ? 0 : 2 }).toBuffer();
  if (format === 'png') return image.png({ palette: true, colours, effort: 1 }).toBuffer();
  if (!picture.animated) image.flatten(PAPER);
  if (format === 'gif') return image.gif({ colours, effort: 1, dither: picture.isPhoto ? 1 : 0 }).toBuffer();
  return (colour === 'full' ? image : image.toColourspace('b-w')).jpeg({ quality }).toBuffer();
}

/** A drawing is kept sharp in a palette format unless JPEG saves more than this share of the bytes. */
const JPEG_MUST_SAVE = 0.4;

export async function encode(picture: Picture, traits: ImageTraits): Promise<Encoded> {
  const results = await Promise.all(
    formatsFor(picture, traits).map(async (format) => ({
      format,
      bytes: await encodeAs(format, picture, traits),
    })),
  );
  return results.reduce((best, next) =>
    next.bytes.length < best.bytes.length * (1 - JPEG_MUST_SAVE) ? next : best,
  );
}
