"""This book's experiments, stored runs and helpers."""
