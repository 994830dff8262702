import streamlit as st

st.title("Your data")
