import { liveSurface } from '../picker/live-surface.js';
import { startPicker } from '../picker/picker.js';

/** The portal's origin. The portal wraps this script in a function that supplies it. */
declare const SUBPAGE_PORTAL: string;

startPicker({
  surface: liveSurface,
  // A plain navigation is the one way out that no Content-Security-Policy or mixed-content rule closes.
  open(path) {
    const tab = window.open(SUBPAGE_PORTAL + path);
    if (tab) tab.opener = null;
    else location.assign(SUBPAGE_PORTAL + path);
  },
});
