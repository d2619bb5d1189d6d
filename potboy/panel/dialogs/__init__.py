"""The screens. Each gives the four buttons their labels and their effects."""
