"""The check on sympy: claims are tried on numbers, by code that shares nothing with the algebra."""
