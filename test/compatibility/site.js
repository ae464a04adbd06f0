/** The site on which every release's fixtures are made. */
const GIF = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');

export const PASSWORD = 'a fixture, not a secret';

export const pageOf = (height, name = 'tides') => `<!doctype html><title>Harbour</title><h1>Harbour</h1>
  <div class="${name}"><h2>High tide</h2><p>Today it reaches ${height} m <img src="wave.gif" alt="wave"></p></div>
  <div class="notice"><h2>Notices</h2><p>The <a href="gone">north pier</a> is closed.</p></div>`;

export const siteOf = (height, name) => ({
  '/': pageOf(height, name),
  '/wave.gif': (_, response) => response.setHeader('content-type', 'image/gif').end(GIF),
});
