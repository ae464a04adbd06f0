import type { Metadata, default as Sharp } from 'sharp';
import { SubpageError } from '../../base/errors.js';
import { type Limits, overLimit } from '../../base/limits.js';
import type { ImageTraits, Profile } from '../../devices/profile.js';
import { type Encoded, encode, type Picture } from './encode.js';

export interface FittedImage {
  readonly contentType: string;
  readonly bytes: Buffer;
}

/** A small SVG can ask for filters that take minutes. */
const TIME_LIMIT = { seconds: 20 };

/** Tried when the first result is no smaller than an original that is too wide. */
const THRIFTY_QUALITY = 30;

function formatOf({ format, compression }: Metadata): string {
  return format === 'heif' && compression === 'av1' ? 'avif' : format;
}

/** Whether the device can decode the file and would show the right picture, at whatever size. */
function isShowable(source: Metadata, traits: ImageTraits): boolean {
  if (!traits.formats.some((format) => format === formatOf(source))) return false;
  // A browser from the days of WebP knows all that follows.
  if (traits.formats.includes('webp')) return true;
  const isProgressive = source.format === 'jpeg' && source.isProgressive;
  return !isProgressive && source.space !== 'cmyk' && (source.orientation ?? 1) === 1;
}

/** sharp sees only the first frame of an animated PNG. Its control chunk comes before the pixels. */
function isAnimatedPng(bytes: Buffer, source: Metadata): boolean {
  return source.format === 'png' && bytes.subarray(0, bytes.indexOf('IDAT')).includes('acTL');
}

async function convert(
  sharp: typeof Sharp,
  bytes: Buffer,
  traits: ImageTraits,
  limits: Limits,
): Promise<Encoded | undefined> {
  const source = await sharp(bytes, { limitInputPixels: false }).metadata();
  const showable = isShowable(source, traits);
  const frames = source.format === 'gif' || source.format === 'webp' ? (source.pages ?? 1) : 1;
  const moves = frames > 1 || isAnimatedPng(bytes, source);
  const keepsMoving = moves && traits.animation === 'keep';
  const isVector = source.format === 'svg';
  if (showable && (isVector || (keepsMoving && frames === 1))) return undefined;

  const canMove = traits.colour !== 'mono' && traits.formats.some((format) => /webp|gif/.test(format));
  const animated = keepsMoving && frames > 1 && canMove;
  const pixels = source.width * source.height * (animated ? frames : 1);
  // A vector image is drawn at the final size, whatever size it claims.
  if (!isVector && pixels > limits.imagePixels) throw overLimit('The image', 'imagePixels', limits);

  const picture: Picture = {
    open: () =>
      sharp(bytes, { animated, autoOrient: true, failOn: 'error', limitInputPixels: false })
        .resize(traits.width, traits.height, { fit: 'inside', withoutEnlargement: true })
        .timeout(TIME_LIMIT),
    fromPixels: ({ data, width, height }) => sharp(data, { raw: { width, height, channels: 1 } }),
    isPhoto: source.format === 'jpeg',
    hasAlpha: source.hasAlpha,
    animated,
  };
  const first = await encode(picture, traits);
  if (!showable || first.bytes.length < bytes.length) return first;

  const { width, height } = source.autoOrient;
  const suits =
    width <= traits.width && height <= traits.height && traits.colour === 'full' && moves === animated;
  if (suits) return undefined;
  const second = await encode(picture, { ...traits, quality: Math.min(traits.quality, THRIFTY_QUALITY) });
  return second.bytes.length <= bytes.length ? second : undefined;
}

/**
 * Nothing when the image is to pass unchanged: it is broken, is in a format that sharp does not read (BMP,
 * ICO, WBMP), or can be shown as it is and would not get smaller. One with too many pixels is refused.
 */
export async function fitImage(
  bytes: Buffer,
  profile: Profile,
  limits: Limits,
): Promise<FittedImage | undefined> {
  const { default: sharp } = await import('sharp');
  // Each image is seen once, so what libvips would keep of it only holds memory.
  sharp.cache(false);
  const encoded = await convert(sharp, bytes, profile.image, limits).catch((error: unknown) => {
    if (error instanceof SubpageError) throw error;
  });
  if (!encoded) return undefined;
  const subtype = encoded.format === 'wbmp' ? 'vnd.wap.wbmp' : encoded.format;
  return { contentType: `image/${subtype}`, bytes: encoded.bytes };
}
