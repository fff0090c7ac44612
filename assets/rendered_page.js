// `crawl --render` runs this in a page to get its HTML. What web components show becomes ordinary elements.
(() => {
  /** @type {(node: Node) => Iterable<Node>} */
  const shownIn = (node) => {
    if (node instanceof HTMLSlotElement && node.assignedNodes().length > 0) return node.assignedNodes();
    return (node instanceof Element && node.shadowRoot ? node.shadowRoot : node).childNodes;
  };
  // A copy in a document of its own loads nothing, and runs no component's code.
  const inert = document.implementation.createHTMLDocument();
  /** @type {(node: Node) => Node} */
  const copy = (node) => {
    const own = inert.importNode(node, false);
    const isSpent = node instanceof HTMLScriptElement && node.type !== "application/ld+json";
    if (!isSpent) for (const child of shownIn(node)) own.appendChild(copy(child));
    return own;
  };
  const root = /** @type {Element} */ (copy(document.documentElement));
  // Half of a surrogate pair would not survive JSON.
  // eslint-disable-next-line no-restricted-properties -- it is read here, and not written
  return `<!doctype html>${root.outerHTML}`.replace(/\p{Surrogate}/gu, "");
})();
