"""From syntax trees to kernel terms and claims."""
