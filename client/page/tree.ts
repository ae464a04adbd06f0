/** Nodes may come from a frame's window, where `instanceof` fails. */
export function isElement(node: Node): node is Element {
  return node.nodeType === 1;
}

export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}

/** A node's children as they are shown: a web component's shadow tree, with its slots filled. */
export function shownChildren(element: Element): Node[] {
  const children: Node[] = [];
  for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) {
    const assigned =
      child.nodeName === 'SLOT' ? (child as HTMLSlotElement).assignedNodes({ flatten: true }) : [];
    children.push(...(assigned.length > 0 ? assigned : [child]));
  }
  return children;
}
