"""What there is to show, as plain values. The screen, the phones, the sheets and the terminal only draw them."""
