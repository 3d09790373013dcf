// Builds elements. All text enters the page as text nodes or attribute values, never as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value == "function") node.addEventListener(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(
    ...children
      .flat(Infinity)
      .filter(child => child != null && child !== false)
      .map(figure),
  );
  return node;
}

// `spec` is a tag and its classes, as in "div.card"; attributes may be left out.
function h(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const attributes = children[0]?.constructor == Object ? children.shift() : {};
  return fill(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function refill(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

function focusOn(node) {
  node.tabIndex = -1;
  node.focus({ preventScroll: true });
}
