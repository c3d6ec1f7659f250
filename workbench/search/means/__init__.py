"""Working with means of any random quantity: their ranges, existence, normal forms and measurability."""
