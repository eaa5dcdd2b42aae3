"""From a framework's model to an ordinary lesson. A framework is imported only when used."""
