"""The rules of the spoken form, a module for each family of classes."""
