"""The four-button front end. `Panel` holds a stack of dialogs; each says what it shows and what its buttons do."""
