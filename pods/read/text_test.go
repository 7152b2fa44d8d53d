package read_test

import (
	"strings"
	"testing"
)

func TestTotalsThatAreSure(t *testing.T) {
	for text, want := range map[string]string{
		"Total: 42.90":                    "42.90",
		"TOTAL £1,234.50":                 "1234.50",
		"Total 42,90 GBP":                 "42.90",
		"Total 1 234,56":                  "1234.56",
		"Amount: 40":                      "40.00",
		"Total.........42.90":             "42.90",
		"Total-----42.90":                 "42.90",
		"Total (42.90)":                   "-42.90",
		"Total 42.90-":                    "-42.90",
		"Total: -£42.90":                  "-42.90",
		"Total:\n\n£42.90\nThank you":     "42.90",
		"The total was £42.90 for lunch.": "42.90",
		"Total £12.00 (incl. VAT £2.00)":  "12.00",
		"Total incl. 20% VAT 12.00":       "12.00",
		"Sub-total 10.00\nTotal VAT 2.00\nTotal 12.00\nTotal items 3\nTotal savings 15.00": "12.00",
		"Net total 10.00\nVAT 2.00\nTotal 12.00":                                           "12.00",
		"Total 10.00\nVAT 2.00\nAmount due 12.00":                                          "12.00",
		"Total 50.00\nTip 7.50\nAmount paid 57.50":                                         "57.50",
		"Total 9.98\nRounding 0.02\nTotal 10.00":                                           "10.00",
		"Total 12.00\nAmount paid 20.00\nChange 8.00":                                      "12.00",
		"Total 12.00\nAmount paid 0.00\nAmount due 12.00":                                  "12.00",
		"Total 12.00\nCash 12.00\nRate Net VAT\nTotal 10.00 2.00":                          "12.00",
		"Subtotal 12.00\nCash 20.00\nChange 8.00":                                          "12.00",
	} {
		expect(t, british(), "r.txt", []sample{{text, "amount=" + want}})
	}
}

func TestNoTotalIsGuessed(t *testing.T) {
	for _, text := range []string{
		"Total 9.00\nTotal 9.50",
		"Total 1.234",
		"Total 2 104.50",
		"Total 42. 90",
		"Total 42 90",
		"Total 4O.90",
		"Total: £1O.50",
		"Total: 12.5O",
		"** CREDIT NOTE **\nTotal 12.00",
		"Total: 42.90 or 45.00",
		"Total: 40-50",
		"Total: 1.5k",
		"Total: 5 million",
		"Total - 42.90",
		"Total 42.90 CR",
		"Total 100.00 + VAT",
		"Total 100.00 plus VAT",
		"Total includes 20% VAT 2.00",
		"Total 3 items",
		"Total 12:30",
		"Total 05.01.2026",
		"Total miles 42.5",
		"Total 100.00\nAmount paid 40.00\nAmount due 60.00",
		"Total 100.00\nDeposit 40.00\nAmount due 60.00",
		"Total 50.00\nTip 7.50\nVisa 57.50",
		"Total 50.00\nTip 7.50\nVisa 60.00",
		"Total 100.00\nVAT 20.00\nGross 120.00",
		"Total 12.00\nCash 20.00\nChange 3.00",
		"Total 10.00\nCash 20.00\nChange 10.00\nTotal 30.00\nCash 40.00\nChange 10.00",
		"Total 10.00\nCard 10.00\nTotal 30.00\nCard 30.00",
		"Total 10.00\n\nTotal 30.00\nCash 40.00\nChange 10.00",
		"Subtotal\nTotal\n10.00\n12.00",
		"Subtotal 10.00\nCoffee 4.00",
		"Amount\n4.00\nTea\n8.00",
		"Coffee 4.00",
		"Total 10.00\nCake 30.00\nTotal 30.00\nCash 40.00\nChange 10.00",
		"Subtotal 100.00\nDiscount 10.00\nNet total 90.00\nVAT 18.00\nGross 108.00",
	} {
		if v := itemsOf(request(t, british(), file("r.txt", text)))[0].Values["amount"]; v.Text != "" {
			t.Errorf("%q gave %s", text, v.Text)
		}
	}
}

func TestOtherCurrencies(t *testing.T) {
	expect(t, british(), "r.txt", []sample{
		{"Total €42.90", "amount=?€42.90"},
		{"Total RM42.90", "amount=?RM42.90"},
		{"Total 42.90 usd", "amount=?42.90 usd"},
		{"Total (USD): 42.90", "amount=?42.90 USD"},
		{"EUR Total 42.90", "amount=?42.90 EUR"},
		{"Tea $4.00\nTotal 4.00", "amount=?4.00 $"},
		{"All prices in CAD\nTotal 4.00", "amount=?4.00 CAD"},
		{"Tea €4.00\nTotal £3.50", "amount=3.50"},
		{"ALL DAY BREAKFAST\nTEA CUP 4.00\nTotal 4.00", "amount=4.00"},
	})
	expect(t, claims("en-AU", "AUD"), "r.txt", []sample{
		{"Total $4.00", "amount=4.00"},
		{"Total US$4.00", "amount=?US$4.00"},
		{"Total $4.00 USD", "amount=?$4.00 USD"},
		{"Currency: USD\nTotal $4.00", "amount=?$4.00 USD"},
	})
}

func TestDatesInText(t *testing.T) {
	expect(t, british(), "r.txt", []sample{
		{"Date: 05/01/2026", "date=2026-01-05"},
		{"Corner shop\n05-01-26 14:02", "date=2026-01-05"},
		{"Date:\n5 Jan 2026", "date=2026-01-05"},
		{"Invoice date: 5 Jan 2026  Due date: 4 Feb 2026", "date=2026-01-05"},
		{"5 Jan 2026\nValid until 4 Feb 2026", "date=2026-01-05"},
		{"Due date: 4 Feb 2026", ""},
		{"5 Jan 2026\n6 Jan 2026", "date=?"},
		{"Date: 5 Jan 2026 or 6 Jan 2026", "date=?"},
		{"Date: 01/25/2026", "date=?"},
		{"Date: 5 January", "date=?"},
		{"Date: 5 January 10:30", "date=?"},
		{"Date: 5/1", "date=?"},
		{"Call 020-12-03-2026", ""},
		{"From: shop@example.test\nDate: Tue, 6 Jan 2026 10:00\n\nTotal 4.00", "amount=4.00"},
	})
	expect(t, leave(), "r.txt", []sample{
		{"I would like leave from 5 March 2027 until 9 March 2027.", "first_day=2027-03-05 last_day=2027-03-09"},
		{"First day: Friday 5/3/2027\nLast day: 9/3/2027\nDays: 9", "first_day=2027-03-05 last_day=2027-03-09"},
		{"from 5 March until 9 March 2027", "first_day=? last_day=2027-03-09"},
		{"Leave on 5 March 2027 please", ""},
	})
}

func TestLabelledText(t *testing.T) {
	expect(t, british(), "r.txt", []sample{
		{"Merchant: Total Care Ltd\nCategory: MEALS.", "category=meals merchant=Total Care Ltd"},
		{"Merchant: Corner Cafe, Date: 5 Jan 2026, Total: 4.50, Category: meals", "amount=4.50 category=meals date=2026-01-05 merchant=Corner Cafe"},
		{"Merchant:\nCorner Cafe", "merchant=Corner Cafe"},
		{"Merchant:\nTotal 4.00", "amount=4.00"},
		{"Category: fun", "category=?"},
		{"MERCHANT COPY\nMerchant ID: 0042\nmeals and travel", ""},
		{"A note about the merchant: they were rude", ""},
	})
	expect(t, invoices(), "r.txt", []sample{
		{"Vendor: Example Tools\nInvoice No. A-17\nPhone number: 5550100", "number=A-17 supplier=Example Tools"},
		{"Invoice #17\nIBAN GB00 TEST 0000 1111", "account=GB00 TEST 0000 1111 number=17"},
		{"Invoice number: INV 17", "number=INV 17"},
		{"Invoice number: 17\nInvoice number: 18", "number=?"},
	})
	expect(t, quotes(), "r.txt", []sample{
		{"Customer: Example Co\nCustomer email: Buy@Example.test\nQuantity: 3\nUnit price: $5\nLine price: $99", "customer=Example Co customer_email=buy@example.test price=5.00 quantity=3"},
	})
	expect(t, support(), "r.txt", []sample{
		{"My order has not come", ""},
		{"Order: it has not come", ""},
		{"Can I order 200 spokes?", ""},
		{"My order 5.1.2026 is late", ""},
		{"Reply: approved", ""},
		{"My order number is 4711.", "order_number=4711"},
		{"Bestellnummer: A-4711 ist nicht da", "order_number=A-4711"},
		{"Where is order #88?", "order_number=88"},
	})
}

func TestSourceOfText(t *testing.T) {
	got := itemsOf(request(t, british(), file("r.txt", "Shop\n\nTotal  4.00\n"+strings.Repeat("é ", 500)+"Date: 5 Jan 2026")))[0].Values
	if s := got["amount"].Source; s.Where != "line 3" || s.Words != "Total 4.00" {
		t.Errorf("amount: %+v", s)
	}
	if s := got["date"].Source; s.Where != "line 4" || s.Words != "Date: 5 Jan 2026" {
		t.Errorf("date: %+v", s)
	}
}
