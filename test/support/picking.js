export const PRICES = [
  ['Copper', '9,420', 'up'],
  ['Wheat', '612', 'down'],
  ['Coffee', '3,180', 'flat'],
];

export const STYLE = `body { margin: 0; font: 16px/20px sans-serif } section, table { position: absolute; margin: 0; width: 360px }
  #news { left: 20px; top: 20px } #tides { left: 20px; top: 220px; height: 100px } table { left: 420px; top: 20px; border-spacing: 0 }
  td, th { width: 120px; height: 40px; padding: 0; text-align: left } h2, p { margin: 0 0 10px; font-size: 16px }`;

/** Three blocks at known places: #news at 20,20, #tides at 20,220, and a table of 120 by 40 cells at 420,20. */
export function marketPage({ prices = PRICES, tide = '05:12', head = `<style>${STYLE}</style>` } = {}) {
  const rows = prices.map((cells) => `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`);
  return `<!doctype html><meta name="viewport" content="width=device-width"><title>Harbour</title>${head}
    <section id="news"><h2>Top stories</h2><p id="ferry"><a href="/ferry">The night ferry returns</a></p>
      <p id="mill">Tide mill grinds its first flour</p><p id="hall">Market hall opens on Sundays</p></section>
    <section id="tides"><h2>Tides today</h2><p>High water at ${tide}</p></section>
    <table><tr><th>Commodity</th><th>Price</th><th>Trend</th></tr>${rows.join('')}</table>`;
}

export const DRAWN_PAGE = `<!doctype html><title>Wind</title><h1>Weather station</h1>
  <div id="wind" style="position: absolute; left: 20px; top: 100px; width: 300px; height: 100px">Loading</div>
  <script>wind.innerHTML = '<h2>Wi' + 'nd now</h2><p>South-' + 'west, 14 knots</p>'</script>`;
