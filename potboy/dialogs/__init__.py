"""The screens of the table. Each says what it shows and what its four buttons do."""
