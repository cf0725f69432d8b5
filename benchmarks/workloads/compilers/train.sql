create table customers(id integer primary key, name text, city text, credit real);
create table orders(id integer primary key, customer int, item text, amount int, day int);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 6000)
  insert into customers select i, 'name' || (i * 7919 % 10007), 'city' || (i * 31 % 97), i * 37 % 1000 / 7.0 from n;
with recursive n(i) as (select 1 union all select i + 1 from n where i < 40000)
  insert into orders select i, i * 104729 % 6000 + 1, printf('item-%04d', i * 613 % 2003), i * 17 % 500, i % 365 from n;
create index by_customer on orders(customer);
create index by_item on orders(item, day);
select city, count(*), sum(amount) from orders join customers on customer = customers.id group by city order by 3 desc limit 3;
select count(distinct item) from orders where item like '%7%' and amount between 100 and 400;
update orders set amount = amount + 1, item = upper(item) where day % 5 = 0;
delete from orders where amount < 50;
select name, (select max(amount) from orders where customer = c.id) m from customers c order by m desc, name limit 3;
