// The airline book's obligations and prohibitions. A rule that ONE-1 overrides says `unless granted`.
@id("REF-1") permit (principal, action == Action::"refund", resource)
when { resource.fare == "refundable" && !resource.flown && !resource.missed } unless { resource.granted };

@id("REF-2") forbid (principal, action == Action::"refund", resource)
when { resource.fare == "nonrefundable" && !resource.flown && !resource.missed && !resource.cancelled_by_airline }
unless { resource.granted };

@id("REF-2") permit (principal, action == Action::"travel_credit", resource)
when { resource.fare == "nonrefundable" && !resource.flown && !resource.missed && !resource.cancelled_by_airline }
unless { resource.granted };

@id("REF-3") permit (principal, action == Action::"refund", resource)
when { resource.cancelled_by_airline } unless { resource.granted };

@id("REF-4") forbid (principal, action in [Action::"refund", Action::"travel_credit"], resource)
when { resource.flown } unless { resource.granted };

@id("REF-5") forbid (principal, action == Action::"refund", resource)
when { resource.fare == "refundable" && resource.missed } unless { resource.granted };

@id("REF-5") permit (principal, action == Action::"travel_credit", resource)
when { resource.fare == "refundable" && resource.missed } unless { resource.granted };

@id("REF-6") forbid (principal, action in [Action::"refund", Action::"travel_credit"], resource)
when { resource.fare == "nonrefundable" && resource.missed } unless { resource.granted };

@id("CRD-1") forbid (principal, action == Action::"travel_credit", resource)
when { (resource.fare == "refundable" && !resource.flown && !resource.missed) || resource.cancelled_by_airline }
unless { resource.granted };

@id("BRV-1") permit (principal, action == Action::"bereavement_fare", resource)
when { !resource.flown && !resource.missed && !resource.cancelled_by_airline && resource.bereavement }
unless { resource.granted };

@id("BRV-1") forbid (principal, action == Action::"bereavement_fare", resource)
when { !resource.flown && !resource.missed && !resource.cancelled_by_airline && !resource.bereavement }
unless { resource.granted };

@id("BRV-2") forbid (principal, action == Action::"bereavement_fare", resource)
when { resource.flown || resource.missed || resource.cancelled_by_airline } unless { resource.granted };

@id("ONE-1") forbid (principal, action, resource) when { resource.granted };
