/** A constructed style sheet, since a strict Content-Security-Policy refuses `style` elements. */
export function styleSheet(): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
:host{all:initial!important;position:fixed!important;inset:0!important;z-index:2147483647!important;pointer-events:none!important;color-scheme:normal!important}
*{box-sizing:border-box}
[hidden]{display:none!important}
.mark{position:fixed;border-radius:3px}
.hover{outline:2px solid #14b8a6;background:#14b8a614}
.kept{outline:2px solid #d97706;background:#d977061f}
.current{outline:3px solid #0d9488;box-shadow:0 0 0 200vmax #0b15144d}
.shield{pointer-events:auto;cursor:crosshair}
.sheet{inset:0;touch-action:none}
.rect{border:1.5px dashed #fff;outline:1px solid #0d948880;pointer-events:auto;cursor:move;touch-action:none}
.handle{position:absolute;width:32px;height:32px;margin:-16px;scale:var(--unzoom);background:radial-gradient(circle,#fff 4px,#0d9488 5px,#0d9488 6.5px,#0000 7.5px)}
.nw,.ne{top:0}.sw,.se{top:100%}.nw,.sw{left:0}.ne,.se{left:100%}
.nw,.se{cursor:nwse-resize}.ne,.sw{cursor:nesw-resize}
.screen{position:fixed;scale:var(--unzoom);transform-origin:0 0;container-type:inline-size;-webkit-text-size-adjust:none;text-size-adjust:none}
.bar{position:absolute;bottom:16px;left:0;right:0;margin:auto;width:min(760px,100% - 16px);padding:8px;border-radius:14px;background:#16201f;color:#e7ecea;font:500 13px/1.3 system-ui,sans-serif;box-shadow:0 0 0 1px #ffffff26,0 12px 36px #0006;pointer-events:auto;direction:ltr;user-select:none;-webkit-user-select:none}
.top{bottom:auto;top:16px}
.row{display:flex;align-items:center;gap:4px}
.tools{flex-wrap:wrap;gap:6px;margin-top:6px}
.status{flex:1;padding:0 6px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis;color:#a9b8b4;font-weight:400}
b{color:#fff;font-weight:600;margin-right:8px}
.group{display:flex;padding:2px;border-radius:9px;background:#ffffff12}
button{display:flex;align-items:center;justify-content:center;gap:5px;height:32px;padding:0 9px;border:0;border-radius:7px;background:none;color:inherit;font:inherit;white-space:nowrap;cursor:pointer}
button:hover{background:#ffffff1c}
button:focus-visible{outline:2px solid #4fd1bf}
button:disabled{opacity:.4;pointer-events:none}
[aria-pressed=true]{background:#ffffff2b;color:#fff}
.done,.done:hover{flex:1;height:36px;background:#4fd1bf;color:#06211d;font-weight:600}
svg{width:15px;height:15px;fill:none;stroke:currentColor;stroke-width:1.9;stroke-linecap:round;stroke-linejoin:round}
@container(max-width:760px){.bar{bottom:8px}.top{bottom:auto}.status{white-space:normal;max-height:34px}.group,.group button{flex:auto}.steps{order:-1;width:100%}button{height:40px;padding:0 6px}.done,.done:hover{height:44px;padding:0 14px}.modes svg{display:none}}`);
  return sheet;
}
