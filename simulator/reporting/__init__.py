"""What the HTML reports of both packages are made of."""
