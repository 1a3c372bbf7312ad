// Starts Swagger UI. Left to itself, it would send the document to a validator on the internet.
const reference = document.getElementById("reference");

// Its own headings skip the second level, which screen readers steer by.
const withHeading = (Operations, { React }) => (props) => React.createElement(
  "div", null, React.createElement("h2", null, "Routes"), React.createElement(Operations, props),
);

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.document,
  validatorUrl: null,
  plugins: [() => ({ wrapComponents: { operations: withHeading } })],
});
