// The page's colours and type size, as the painters need them.

const PIXELS_PER_POINT = 0.1; // for each pixel of the type size: a still's 100 dpi at 14 px
const DARK_LIFT = 0.2; // towards white, so that the darkest dots show on dark paper

/** Read the theme that style.css gives a figure. It replaces `inks`, in the order of `ours`. */
export function themeOf(node, inks) {
  const style = getComputedStyle(node);
  const paperBytes = style.backgroundColor.match(/[\d.]+/g).map(Number);
  const ours = {
    ink: style.color,
    muted: style.getPropertyValue("--ml-muted"),
    faint: style.getPropertyValue("--ml-faint"),
    paper: style.backgroundColor,
  };
  const lift = paperBytes[1] < 128 ? DARK_LIFT : 0;
  node.style.setProperty("--ml-lift", `${100 * lift}%`);
  return {
    ...ours,
    paperBytes,
    lift,
    font: style.fontFamily,
    point: PIXELS_PER_POINT * Number.parseFloat(style.fontSize),
    color: (color) => ours[Object.keys(ours)[inks.indexOf(color)] ?? color] ?? color,
  };
}
