"""The search engine: logic, quantifiers, rewriting and cases. It knows no function but those a `Theory` teaches it."""
