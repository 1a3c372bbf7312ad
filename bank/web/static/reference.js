// Starts Swagger UI. Left to itself, it would send the document to a validator on the internet.
const reference = document.getElementById("reference");
SwaggerUIBundle({ domNode: reference, url: reference.dataset.document, validatorUrl: null });
